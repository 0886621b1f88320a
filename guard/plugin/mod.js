// The ccguard mod. It only forwards: every rule is in the ccguard program.
// `ccguard install` writes this file, and `ccguard uninstall` removes it.
const CCGUARD = '@CCGUARD@'
const STILL_HELD = 75
const LONGEST_RUN_MS = 600000
const SIBLING_DELAY_MS = 5000

// Gives a function that runs ccguard. Make it early: what it needs is fetched in the background.
function runner($) {
  const ready = Promise.all([$.session.id(), $.process.hookEnv()])
  ready.catch(() => {})
  return async (command, input) => {
    const [id, env] = await ready
    const stdin = JSON.stringify({session_id: id, ...input})
    return $.process.run([CCGUARD, command], {stdin, env, timeoutMs: LONGEST_RUN_MS})
  }
}

// Call it before a request, and what it gives after the response.
function reporter($) {
  const requestedAt = Date.now()
  const run = runner($)
  return async () => {
    const {rateLimits} = await $.session.usage()
    const windows = rateLimits.map(limit => [
      limit.kind,
      {used_percentage: limit.percentUsed, resets_at: Date.parse(limit.resetsAt) / 1000},
    ])
    await run('sensor', {requested_at_ms: requestedAt, rate_limits: Object.fromEntries(windows)})
  }
}

async function askGate($, event) {
  const run = runner($)
  const input = {...event, held_since_ms: Date.now()}
  while ((await run('gate', input)).exitCode === STILL_HELD) {}
}

export function register(on) {
  // For each agent, and the main loop: settles when its latest response has been reported.
  const reported = new Map()
  // For each workflow run: settles when the first response of an agent has been reported.
  const warmed = new Map()
  const cold = []

  on('turn.step', async function* ($, e, next) {
    const report = reporter($)
    let settle
    reported.set(e.agentId, new Promise(resolve => (settle = resolve)))
    try {
      const result = yield* next(e)
      await report().catch(() => {})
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
    const report = reporter($)
    const result = await next(e)
    if (result.skip !== undefined) return result
    await report()
    await askGate($, {hook_event_name: 'Compacted', trigger: e.trigger, agent_id: e.agentId})
    return result
  })

  // To the UserPromptSubmit hook, which runs next, a scheduled prompt looks like a typed one.
  on('prompt.submit', async ($, e, next) => {
    await $.env.set('CC_GUARD_PROMPT_ORIGIN', e.origin.kind)
    return next(e)
  })
}
