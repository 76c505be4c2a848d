import asyncio

import pytest

from chartspeak.agent.quota import OverQuota, Quota

NOON = 1_800_014_400


async def test_calls_are_capped_by_the_minute_and_by_the_day_across_processes(store):
    processes = [Quota(store, "model", per_minute=3, per_day=5) for _ in range(4)]

    async def allowed(now):
        outcomes = await asyncio.gather(*(quota.spend(now) for quota in processes), return_exceptions=True)
        return outcomes.count(None)

    assert [await allowed(NOON + seconds) for seconds in (0, 59, 60, 120, 86_400)] == [3, 0, 2, 0, 3]
    with pytest.raises(OverQuota, match="cap of 5 model calls") as over:
        await processes[0].spend(NOON + 180)
    assert over.value.retry_after_s == 12 * 3_600 - 180
