// The ccguard mod. It only forwards: every rule is in the ccguard program.
// `ccguard install` writes this file, and `ccguard uninstall` removes it.
const CCGUARD = '@CCGUARD@'
const STILL_HELD = 75
const LONGEST_RUN_MS = 600000
const SIBLING_DELAY_MS = 5000

async function ccguard($, command, input) {
  return $.process.run([CCGUARD, command], {
    stdin: JSON.stringify({session_id: await $.session.id(), ...input}),
    env: await $.process.hookEnv(),
    timeoutMs: LONGEST_RUN_MS,
  })
}

async function report($, requestedAt) {
  const {rateLimits} = await $.session.usage()
  const windows = rateLimits.map(limit => [
    limit.kind,
    {used_percentage: limit.percentUsed, resets_at: Date.parse(limit.resetsAt) / 1000},
  ])
  await ccguard($, 'sensor', {requested_at_ms: requestedAt, rate_limits: Object.fromEntries(windows)})
}

// A process may run for ten minutes at most, so a longer hold comes in slices.
async function askGate($, event) {
  const input = {...event, held_since_ms: Date.now()}
  while ((await ccguard($, 'gate', input)).exitCode === STILL_HELD) {}
}

export function register(on) {
  // For each agent, and the main loop: settles when its latest response has been reported.
  const reported = new Map()
  // For each workflow run: settles when the first response of an agent has been reported.
  const warmed = new Map()
  const cold = []

  on('turn.step', async function* ($, e, next) {
    const requestedAt = Date.now()
    let settle
    reported.set(e.agentId, new Promise(resolve => (settle = resolve)))
    try {
      const result = yield* next(e)
      await report($, requestedAt).catch(() => {})
      return result
    } finally {
      reported.delete(e.agentId)
      settle()
      if (e.agentId) cold.splice(0).forEach(warm => warm())
    }
  })

  // A tool starts in mid-stream, but the client shows the new limits only when the stream ends.
  on('tool.call', async ($, e, next) => {
    await reported.get(e.agentId)
    return next(e)
  })

  // An agent that calls no tool meets no hook that can hold it.
  on('agent.spawn', async ($, e, next) => {
    // The client keeps a run's other agents back until the first one's response, and then lets
    // them ask with no hook in between. So they wait here instead, before the gate.
    const run = e.workflow?.runId
    if (warmed.has(run)) await Promise.race([warmed.get(run), $.clock.sleep(SIBLING_DELAY_MS)])
    else if (run) warmed.set(run, new Promise(resolve => cold.push(resolve)))
    await askGate($, {hook_event_name: 'AgentSpawn'})
    return next(e)
  })

  // A compaction's request is no step, and the turn goes on from it without asking any hook.
  on('session.compact', async ($, e, next) => {
    const requestedAt = Date.now()
    const result = await next(e)
    if (result.skip !== undefined) return result
    await report($, requestedAt)
    await askGate($, {hook_event_name: 'Compacted', trigger: e.trigger, agent_id: e.agentId})
    return result
  })

  // To the UserPromptSubmit hook, which runs next, a scheduled prompt looks like a typed one.
  on('prompt.submit', async ($, e, next) => {
    await $.env.set('CC_GUARD_PROMPT_ORIGIN', e.origin.kind)
    return next(e)
  })
}
