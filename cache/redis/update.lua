-- Replaces a record if it is still the revision that the caller read.
-- Returns 1 if the write is applied, now or by an earlier copy, and 0 if not.
local record, keys, kinds, receipt = KEYS[1], KEYS[2], KEYS[3], KEYS[4]
local key, kind, revision, value, ttl, receipt_ttl, durable = unpack(ARGV)
-- A server that is full evicts keys with a TTL, so a durable record has none.
durable = durable == '1'

if redis.call('EXISTS', receipt) == 1 then
  -- Written again, so that a wait for replicas covers this connection too.
  redis.call('PEXPIRE', receipt, receipt_ttl)
  return 1
end
if redis.call('GETRANGE', record, 0, #revision - 1) ~= revision then
  return 0
end

-- Lists member in index until it expires, and drops a few that have expired.
local function enter(index, member, flags)
  local time = redis.call('TIME')
  local now = time[1] * 1000 + math.floor(time[2] / 1000)
  local index_ttl = redis.call('PTTL', index)
  redis.call('ZADD', index, flags, string.format('%.0f', now + ttl), member)
  -- The second to spare keeps a member until its record is surely gone.
  for _, expired in ipairs(redis.call('ZRANGEBYSCORE', index, '-inf', string.format('%.0f', now - 1000), 'LIMIT', 0, 16)) do
    redis.call('ZREM', index, expired)
    if index == keys then
      redis.call('DEL', string.sub(record, 1, #record - #key) .. expired)
    end
  end
  if durable then
    redis.call('PERSIST', index)
  elseif index_ttl ~= -1 and index_ttl < tonumber(ttl) then
    redis.call('PEXPIRE', index, ttl)
  end
end

-- Redis does not undo a script that fails, so the record changes after its
-- indexes. A full server refuses only a first write that grows it: it still deletes.
if value == '' then
  redis.call('ZREM', keys, key)
  redis.call('DEL', record)
else
  enter(keys, key, 'CH')
  enter(kinds, kind, 'GT')
  redis.call('SET', record, value)
  if not durable then
    redis.call('PEXPIRE', record, ttl)
  end
end
redis.call('SET', receipt, '', 'PX', receipt_ttl)
return 1
