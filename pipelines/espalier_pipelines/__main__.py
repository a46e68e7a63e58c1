from espalier_pipelines.cli import main

main()
