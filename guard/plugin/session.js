// What every part of the mod needs of the session.
export const session = {id: undefined, turnIsRunning: false, command: undefined, windsDown: false}

export async function sessionId($) {
  return (session.id ??= await $.session.id())
}

export async function eventOf($, name, facts) {
  return {hook_event_name: name, session_id: await sessionId($), ...facts}
}

// For where the client puts the mod's name in front.
export function withoutName(message) {
  return message.replace(/^ccguard: /, '')
}

// The user may have a `/guard` of their own.
export function namingOurCommand(message) {
  return message.replace(/(?<=^|[\s(])\/guard\b/g, `/${session.command ?? 'guard'}`)
}

// For the person alone: no request carries it. The client draws no line break in a row.
export function show($, message) {
  const lines = namingOurCommand(withoutName(message)).split('\n')
  for (const line of lines) if (line.trim()) $.ui.log(line)
}

// The start of a text, as one line.
export function shortened(text, longest) {
  const letters = [...text.trim().replace(/\s+/g, ' ')]
  return letters.slice(0, longest).join('') + (letters.length > longest ? '…' : '')
}
