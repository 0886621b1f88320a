// What every part of the mod needs of the session.
export const session = {id: undefined, turnIsRunning: false}

export async function sessionId($) {
  return (session.id ??= await $.session.id())
}

export async function eventOf($, name, facts) {
  return {hook_event_name: name, session_id: await sessionId($), ...facts}
}

export async function isPlainHeadless($) {
  return (await $.env.get('CLAUDE_CODE_ENTRYPOINT')) === 'sdk-cli'
}

// For where the client puts the mod's name in front.
export function withoutName(message) {
  return message.replace(/^ccguard: /, '')
}

// For the person alone: no request carries it. The client draws no line break in a row.
export function show($, message) {
  for (const line of withoutName(message).split('\n')) if (line.trim()) $.ui.log(line)
}

// The start of a text, as one line.
export function shortened(text, longest) {
  const letters = [...text.trim().replace(/\s+/g, ' ')]
  return letters.slice(0, longest).join('') + (letters.length > longest ? '…' : '')
}
