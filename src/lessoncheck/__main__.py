"""The program's entry point."""

import gc


def run() -> None:
    # Collecting while modules load, and again at exit, is a tenth of an unchanged check.
    gc.set_threshold(100_000)
    from lessoncheck.cli import main

    try:
        main(prog_name="lessoncheck")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
