"""Shows a training run as it goes: a progress bar, a line for each validation, and dvclive's curves."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from dvclive import Live

from espalier.console import console, progress
from espalier.training.loop import Figures, Observer
from espalier.training.trainer import Trainer
from espalier_edge.views import Framing


@contextmanager
def reporting(
    titles: list[str], trainer: Trainer, framing: Framing, folders: list[Path], synthetic: bool
) -> Iterator[Observer]:
    steps, size = trainer.schedule.steps, f"{framing.width}x{framing.height}"
    console.print(f"Training {' and '.join(titles)} at {size} for {steps:,} steps on {trainer.compute}")
    with ExitStack() as stack:
        lives = [
            stack.enter_context(Live(str(each), dvcyaml=None, save_dvc_exp=False, report=None)) for each in folders
        ]
        bar = stack.enter_context(progress())
        task = bar.add_task(titles[0], total=steps)

        def validated(steps_done: int, figures: list[Figures]) -> None:
            for title, live, own in zip(titles, lives, figures, strict=True):
                live.step = steps_done
                # A full disk must not end a run whose weights are still sound.
                with suppress(OSError):
                    for name, value in own.items():
                        live.log_metric(name, value)
                    live.make_summary()
                console.print(
                    f"  step {steps_done:>6,}/{steps:,}  {'synthetic ' * synthetic}val mAP50 {own['val/map50']:.3f}  "
                    f"mAP50-95 {own['val/map50_95']:.3f}  {own['train/images_per_second']:,.0f} images/s"
                    + f"  {title}"
                    * (len(titles) > 1)
                )

        yield Observer(lambda steps_done: bar.update(task, completed=steps_done), validated)
