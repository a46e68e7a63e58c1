from espalier_edge.cli import main

main()
