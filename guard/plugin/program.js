// How the ccguard mod talks to the ccguard program.
export const CCGUARD = '@CCGUARD@'
const PASS = {action: 'pass'}
const KILLED = {action: 'killed'}
const RUNG = {action: 'rung'}
const PATIENCE_MS = 10000

// A running `ccguard serve`, where the client can keep one. It answers one line at a time.
let server
let lastInLine = Promise.resolve()
let askedAt

async function environment($) {
  try {
    return await $.process.hookEnv()
  } catch {
    // Before 2.1.326. What an outer client has set must not pass for this one's.
    const CLAUDE_PROJECT_DIR = await $.session.root()
    return {CLAUDE_PROJECT_DIR, CLAUDE_PID: '', CLAUDE_CODE_SESSION_ATTENDED: ''}
  }
}

function inTurn(work) {
  const done = lastInLine.then(work)
  lastInLine = done.catch(() => {})
  return done
}

async function closeServer($) {
  const old = server
  server = undefined
  if (old) await $.process.close({token: old.token}).catch(() => {})
}

// A new server sees the variables and the program as they are now.
export function restartServer($) {
  return inTurn(async () => {
    // Its answer shows that it has stored every report.
    if (server) await askServer($, '{}\n')
    await closeServer($)
    try {
      server = await $.process.open({argv: [CCGUARD, 'serve'], env: await environment($)})
    } catch {
      // An older client. Each question then starts a process.
    }
    await $.env.set('CC_GUARD_MOD_SERVER', server?.pid?.toString())
  })
}

// A server that has stopped answering must not keep work back.
export function watchServer($) {
  $.clock.every(PATIENCE_MS, () => {
    if (askedAt !== undefined && Date.now() - askedAt > PATIENCE_MS) void closeServer($)
  })
}

async function askServer($, line) {
  const {token} = server
  askedAt = Date.now()
  try {
    let [piece] = await Promise.all([$.process.read({token}), $.process.send({token, text: line})])
    for (let reply = ''; !piece.exit; piece = await $.process.read({token})) {
      if (piece.stream === 'stdout') reply += piece.text
      if (reply.endsWith('\n')) return reply
    }
  } catch {
    // Its next reply could be the one to this line.
  } finally {
    askedAt = undefined
  }
  await closeServer($)
}

async function askOnce($, line) {
  const options = {stdin: line, env: await environment($), timeoutMs: PATIENCE_MS}
  return (await $.process.run([CCGUARD, 'serve'], options)).stdout
}

// The server takes lines in order, so it has stored the report before it answers another event.
export async function sendReport($, report) {
  const line = JSON.stringify(report) + '\n'
  await inTurn(() => $.process.send({token: server.token, text: line}))
    .catch(() => askOnce($, line))
    .catch(() => {})
}

// Tells of an event. Gives the reply at once, and nothing if there is none.
export async function tell($, message) {
  const line = JSON.stringify(message) + '\n'
  try {
    const served = await inTurn(() => server && askServer($, line))
    return JSON.parse(served ?? (await askOnce($, line)))
  } catch {
    return undefined
  }
}

export async function ask($, event) {
  return (await tell($, event)) ?? PASS
}

// Runs `ccguard WORDS --session ID`.
export async function runCommand($, words, id) {
  try {
    const options = {env: {...(await environment($)), CC_GUARD_MOD: id}, timeoutMs: PATIENCE_MS}
    const run = await $.process.run([CCGUARD, ...words, '--session', id], options)
    return {text: (run.stdout + run.stderr).trimEnd(), exitCode: run.exitCode}
  } catch (error) {
    return {text: `Could not run ${CCGUARD}: ${error.message}`, exitCode: 1}
  }
}

// Wakes whoever waits for a gate's next reply. A ring while nobody waits is kept.
export function newBell() {
  let hasRung = false
  let wake
  return {
    ring() {
      hasRung = true
      wake?.()
    },
    async ringsBefore(promise) {
      if (!hasRung) await Promise.race([promise, new Promise(resolve => (wake = resolve))])
      const rang = hasRung
      hasRung = false
      return rang
    },
  }
}

// The replies of a gate that may hold. It has passed when they end. Leaving the loop ends it.
export async function* gate($, event, bell) {
  const request = {argv: [CCGUARD, 'gate'], env: await environment($), input: JSON.stringify(event)}
  const output = $.process.spawn(request)
  let pending = ''
  try {
    for (;;) {
      const piece = output.next().catch(() => ({done: true}))
      while (await bell.ringsBefore(piece)) yield RUNG
      const {done, value} = await piece
      if (done && value?.code === 0) return
      if (done) return yield KILLED
      if (value.stream !== 'stdout') continue
      const lines = (pending + value.text).split('\n')
      pending = lines.pop()
      for (const line of lines) yield JSON.parse(line)
    }
  } finally {
    await output.return()
  }
}
