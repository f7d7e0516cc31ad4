"""Takes the scheduler's address or `local`, the engine's build, its file, and a number of local workers."""

import asyncio
import logging
import os
import sys
import tempfile

from everypath_cluster.channel import Channel, Refusal


def main() -> None:
    address, build, engine, jobs = sys.argv[1:]
    channel = Channel()
    # What matters of Dask's log comes as an exception too, and the rest would break up the status line.
    logging.disable(logging.CRITICAL)
    with tempfile.TemporaryDirectory(prefix="everypath-dask-", ignore_cleanup_errors=True) as scratch:
        try:
            # This import takes long, and by now the channel ends the process if everypath has gone.
            from everypath_cluster import connection, relay

            async def work() -> None:
                if address == "local":
                    os.environ[relay.ENGINE_VARIABLE] = engine
                    client = await connection.start_local(int(jobs), scratch)
                else:
                    client = await connection.connect(address)
                await relay.relay(client, channel, build)

            # `asyncio.run` would go on to wait for all that Dask has started.
            asyncio.new_event_loop().run_until_complete(work())
        except Refusal as refusal:
            fail(channel, str(refusal))
        except ImportError as error:
            fail(channel, f"{sys.executable} lacks a package ({error}); install dask and distributed there")
        except Exception as error:
            fail(channel, f"Dask failed with {type(error).__name__}: {error}")
    os._exit(0)


def fail(channel: Channel, message: str) -> None:
    channel.send("failed", content=message.encode(errors="replace"))


if __name__ == "__main__":
    main()
