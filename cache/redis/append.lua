-- Appends entries to the log, once however often it is sent, and trims the log.
-- After four arguments of its own come those of each entry, in the order below.
local log, receipt = KEYS[1], KEYS[2]
local receipt_ttl, max_length, retention, cutoff = ARGV[1], ARGV[2], ARGV[3], tonumber(ARGV[4])

if redis.call('EXISTS', receipt) == 1 then
  return 1
end

local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
for i = 5, #ARGV, 7 do
  local ms, at, run, agent, site, outcome, data = unpack(ARGV, i, i + 6)
  local function add(call, id)
    return call('XADD', log, 'MAXLEN', '~', max_length, id,
      'ms', ms, 'time', at, 'run', run, 'agent', agent, 'site', site, 'outcome', outcome, 'data', data)
  end
  -- No id lies before its entry's time, even if the writer's clock is ahead, so
  -- a query can start at its Since. An id that is refused has been passed already.
  if tonumber(ms) <= now or type(add(redis.pcall, ms .. '-0')) ~= 'string' then
    add(redis.call, '*')
  end
end
redis.call('SET', receipt, '', 'PX', receipt_ttl)

if tonumber(retention) <= 0 then
  redis.call('PERSIST', log)
  return 1
end
redis.call('PEXPIRE', log, retention)
for _ = 1, (#ARGV - 4) / 7 + 16 do
  local oldest = redis.call('XRANGE', log, '-', '+', 'COUNT', 1)[1]
  if not oldest or (tonumber(oldest[2][2]) or 0) >= cutoff then
    break
  end
  redis.call('XDEL', log, oldest[1])
end
return 1
