// Tells the program of each response: the limits that came with it, and its tokens.
import {sendReport} from './program.js'
import {sessionId} from './session.js'

export async function currentLimits($) {
  return (await $.session.usage().catch(() => ({}))).rateLimits
}

// Call it before a request, and what it gives after the response.
export function reporter($, session_id) {
  const requested_at_ms = Date.now()
  return async (responded, cost) => {
    const limits = await currentLimits($)
    if (!limits) return
    // A failed request brings nothing new, unless it has met the wall.
    if (!responded && !limits.some(limit => limit.percentUsed >= 100)) return
    const windows = limits.map(limit => [
      limit.kind,
      {used_percentage: limit.percentUsed, resets_at: Date.parse(limit.resetsAt) / 1000},
    ])
    const {model, ...usage} = cost ?? {}
    const rate_limits = Object.fromEntries(windows)
    await sendReport($, {session_id, requested_at_ms, rate_limits, ...(cost && {model, usage})})
  }
}

// For work that may or may not make a request. Only limits that have changed show that it did.
export async function reportingChange($, work) {
  const limits = async () => JSON.stringify(await currentLimits($))
  const report = reporter($, await sessionId($))
  const before = await limits()
  const result = await work()
  if ((await limits()) !== before) await report(true)
  return result
}
