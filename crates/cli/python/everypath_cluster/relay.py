"""Submits each unit that everypath sends, and passes back what came of it."""

import asyncio
import contextlib
import uuid
from concurrent.futures import CancelledError

import cloudpickle
from distributed import Client, KilledWorker, get_worker

from everypath_cluster import engine
from everypath_cluster.channel import Channel, Parcel, Refusal

ENGINE_VARIABLE = engine.VARIABLE
RETRIES = 2
SECONDS_BETWEEN_COUNTS = 0.5
MOST_SECONDS_OF_SILENCE = 30


async def relay(client: Client, channel: Channel, build: str) -> None:
    """Returns when everypath has gone."""
    cloudpickle.register_pickle_by_value(engine)
    if (program := await asyncio.to_thread(channel.parcels.get)) is None:
        return
    run = Relay(client, channel)
    try:
        await run.prepare(build, program.content)
        async with asyncio.TaskGroup() as tasks:
            started = {tasks.create_task(run.count_threads())}
            while (unit := await asyncio.to_thread(channel.parcels.get)) is not None:
                task = tasks.create_task(run.submit(unit))
                started.add(task)
                task.add_done_callback(started.discard)
            for task in started:
                task.cancel()
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    finally:
        with contextlib.suppress(Exception):
            await asyncio.wait_for(client.unregister_worker_plugin(run.name), 1)


class Relay:
    def __init__(self, client: Client, channel: Channel) -> None:
        assert client.scheduler is not None
        self.client = client
        self.channel = channel
        self.name = f"everypath-{uuid.uuid4().hex}"
        self.lost = Refusal(f"the connection to the Dask scheduler at {client.scheduler.address} is lost")

    async def prepare(self, build: str, program: bytes) -> None:
        verdicts = await self.client.run(engine.examine, build, on_error="ignore")
        if refusals := [verdict for verdict in verdicts.values() if isinstance(verdict, str)]:
            raise Refusal(min(refusals))
        for retries_left in reversed(range(RETRIES + 1)):
            try:
                await self.client.register_plugin(engine.Program(build, program), name=self.name)
                return
            # A worker has left meanwhile.
            except OSError:
                if retries_left == 0:
                    raise

    async def count_threads(self) -> None:
        """This also notices a scheduler that has gone silent."""
        known = None
        while True:
            try:
                if self.client.status != "running":
                    raise self.lost
                workers = await asyncio.wait_for(self.client.nthreads(), MOST_SECONDS_OF_SILENCE)
            except OSError as error:
                raise self.lost from error
            if (threads := sum(workers.values())) != known:
                self.channel.send("threads", known := threads)
            await asyncio.sleep(SECONDS_BETWEEN_COUNTS)

    async def submit(self, unit: Parcel) -> None:
        # Workers do not have this module, and an inner function travels by value.
        def run_unit(name: str, content: bytes) -> object:
            worker = get_worker()
            return worker.plugins[name].run(worker, content)  # type: ignore[attr-defined]

        if self.client.status != "running":
            raise self.lost
        key = (self.name, unit.number)
        try:
            result = await self.client.submit(run_unit, self.name, unit.content, key=key, retries=RETRIES)
        except KilledWorker:
            self.channel.send("worker-died", unit.number)
        except ChildProcessError as death:
            self.channel.send("engine-died", unit.number, str(death).encode())
        except RuntimeError as error:
            raise Refusal(str(error)) from error
        except (CancelledError, OSError) as error:
            if self.client.status != "running":
                raise self.lost from error
            raise Refusal(f"Dask gave up on a unit of work: {error}") from error
        else:
            if isinstance(result, str):
                raise Refusal(result)
            self.channel.send("done", unit.number, result)
