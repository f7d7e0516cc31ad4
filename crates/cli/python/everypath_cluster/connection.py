"""Makes a client, of the user's cluster or of a new one."""

import sys
from importlib.metadata import version

import dask.config
from distributed import Client, LocalCluster

from everypath_cluster.channel import Refusal

CONNECT_TIMEOUT = "distributed.comm.timeouts.connect"
# Dask's own 30 s are long to wait for the news of a mistyped address.
SECONDS_TO_CONNECT = 5


async def connect(address: str) -> Client:
    timeout = dask.config.get(CONNECT_TIMEOUT)
    if timeout == dask.config.get(CONNECT_TIMEOUT, config=dask.config.merge(*dask.config.defaults)):
        timeout = SECONDS_TO_CONNECT
    try:
        client: Client = await Client(address, asynchronous=True, timeout=timeout, name="everypath")
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise Refusal(
            f"cannot reach the Dask scheduler at {address}: {error.__cause__ or error}; "
            "check the address, that the scheduler runs, and Dask's TLS settings"
        ) from error
    await check_versions(client, address)
    return client


async def check_versions(client: Client, address: str) -> None:
    """Dask only warns, and then fails in ways that do not name the cause."""
    assert client.scheduler is not None
    packages = (await client.scheduler.versions())["packages"]
    theirs = describe(packages["distributed"], packages["python"])
    ours = describe(version("distributed"), sys.version)
    if theirs != ours:
        raise Refusal(
            f"the scheduler at {address} has {theirs}, and {sys.executable} has {ours}; "
            "name the cluster's Python with --cluster-python"
        )


def describe(dask_version: str, python_version: str) -> str:
    return f"Dask {dask_version} on Python {'.'.join(python_version.split('.')[:2])}"


async def start_local(workers: int, scratch: str) -> Client:
    """The engines are processes of their own, so the workers need not be, and none can outlive this one."""
    dask.config.set(
        {
            "temporary-directory": scratch,
            # Dask opens a port for HTTP even without a dashboard.
            "distributed.scheduler.http.routes": [],
            "distributed.worker.http.routes": [],
            "distributed.worker.profile.enabled": False,
        }
    )
    cluster = await LocalCluster(
        host="127.0.0.1",
        protocol="tls://",
        # Keys of its own keep the machine's other users out.
        security=True,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
        processes=False,
        n_workers=workers,
        threads_per_worker=1,
        memory_limit=0,
        asynchronous=True,
    )
    client: Client = await Client(cluster, asynchronous=True, name="everypath")
    return client
