-- Appends entries to the log, once however often it is sent, and trims the log.
-- After four arguments of its own come those of each entry, in the order below.
local log, receipt, format1 = KEYS[1], KEYS[2], KEYS[3]
local receipt_ttl, max_length, retention, caller_now = ARGV[1], ARGV[2], math.max(tonumber(ARGV[3]), 0), tonumber(ARGV[4])

if redis.call('EXISTS', receipt) == 1 then
  return 1
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

-- The fields of an entry begin with its time and, since format 2, its retention.
local function retention_of(entry)
  return entry[2][3] == 'retention' and tonumber(entry[2][4]) or nil
end

-- Format 1 kept the retention only as the log's TTL, counted from its last entry.
local ttl = redis.call('PTTL', log)
local newest = redis.call('XREVRANGE', log, '+', '-', 'COUNT', 1)[1]
if newest and not retention_of(newest) and ttl > 0 then
  local age = math.max(now - (tonumber(newest[2][2]) or now), 0)
  redis.call('SET', format1, string.format('%.0f', ttl + age), 'PX', 2 * ttl + age, 'NX')
end

for i = 5, #ARGV, 7 do
  local ms, at, run, agent, site, outcome, data = unpack(ARGV, i, i + 6)
  local function add(call, id)
    return call('XADD', log, 'MAXLEN', '~', max_length, id, 'ms', ms, 'retention', string.format('%.0f', retention),
      'time', at, 'run', run, 'agent', agent, 'site', site, 'outcome', outcome, 'data', data)
  end
  -- No id lies before its entry's time, even if the writer's clock is ahead, so
  -- a query can start at its Since. An id that is refused has been passed already.
  if tonumber(ms) <= now or type(add(redis.pcall, ms .. '-0')) ~= 'string' then
    add(redis.call, '*')
  end
end
redis.call('SET', receipt, '', 'PX', receipt_ttl)

-- The log lasts as long as its longest-lived entry. A TTL of -1 is for good.
if retention == 0 then
  redis.call('PERSIST', log)
elseif ttl ~= -1 and ttl < retention then
  redis.call('PEXPIRE', log, string.format('%.0f', retention))
end

for _ = 1, (#ARGV - 4) / 7 + 16 do
  local oldest = redis.call('XRANGE', log, '-', '+', 'COUNT', 1)[1]
  local keep = oldest and (retention_of(oldest) or tonumber(redis.call('GET', format1) or 0))
  if not oldest or keep == 0 or (tonumber(oldest[2][2]) or 0) + keep >= caller_now then
    break
  end
  redis.call('XDEL', log, oldest[1])
end
return 1
