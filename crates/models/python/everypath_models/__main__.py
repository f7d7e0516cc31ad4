"""Does the one job that everypath sends."""

import os
import sys

from everypath_models.channel import Channel, Refusal


def main() -> None:
    channel = Channel()
    try:
        work(channel)
    except Refusal as refusal:
        channel.send("failed", message=str(refusal))
    except (MemoryError, RuntimeError) as error:
        # Only a GPU's lack of memory has a type of its own.
        if isinstance(error, RuntimeError) and "memory" not in str(error):
            raise
        channel.send("failed", message="memory ran out; choose a smaller model or shorter prompts")
    except OSError as error:
        channel.send("failed", message=f"cannot use a file of the model: {error}")
    else:
        channel.send("done")
    sys.stderr.flush()
    # Taking torch down in order costs seconds.
    os._exit(0)


def work(channel: Channel) -> None:
    # These imports take long, and by now the channel ends the process if everypath has gone.
    job = channel.job
    if job["verb"] == "train":
        from everypath_models.training import train

        train(job, channel)
    else:
        from everypath_models.answering import answer

        answer(job, channel)


if __name__ == "__main__":
    main()
