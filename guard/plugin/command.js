// `/guard`: the program's commands for this session alone.
import {cancelWaiting, refusedText, sendLater} from './later.js'
import {runCommand} from './program.js'
import {isPlainHeadless, sessionId, show, withoutName} from './session.js'

const GUARD_WORDS = '[status | snooze [DURATION | +POINTS] | later | cancel | resume]'

let hasCommand = false

export async function registerCommand($) {
  const description = 'Show usage, or lift ccguard for this session'
  const command = {name: 'guard', description, argumentHint: GUARD_WORDS, immediate: true}
  hasCommand = await $.command.register(command).then(
    () => true,
    () => false,
  )
}

export function isGuardCommand(name) {
  return hasCommand && name === 'guard'
}

async function answerTo($, words) {
  const [word = 'status', ...operands] = words.split(/\s+/).filter(Boolean)
  const fits = operands.length <= (word === 'snooze' ? 1 : 0) && !operands[0]?.startsWith('-')
  if (fits && word === 'later') return sendLater($)
  if (fits && word === 'cancel') return cancelWaiting($)
  if (!fits || !['status', 'snooze', 'resume'].includes(word)) return `Usage: /guard ${GUARD_WORDS}`
  return runCommand($, [word, ...operands], await sessionId($))
}

// A command that answers with text is echoed in every later request, and waits for the turn's end.
export async function onGuardCommand($, words) {
  const answer = await answerTo($, words)
  if (await isPlainHeadless($)) return {text: withoutName(answer), isTextDisplayOnly: true}
  show($, answer)
  return {}
}

// A refused prompt is back in the input box, so the command that the refusal names lands behind it.
export function wordsBehindRefusal(text) {
  const refused = refusedText()
  if (!hasCommand || !refused || !text.startsWith(refused)) return undefined
  return text.slice(refused.length).match(/^\s*\/guard((?: +\S+){0,2})\s*$/)?.[1]
}
