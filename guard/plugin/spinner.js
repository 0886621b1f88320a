// While the turn waits for the gate, the spinner says so.
import {holds} from './holds.js'
import {isAwaited, main} from './loops.js'

export function onSpinner($, e, next) {
  const awaited = [...holds].filter(hold => hold.label && isAwaited(hold.loop))
  if (awaited.length === 0) return next(e)
  const warning = awaited.some(hold => hold.loop !== main) ? " · Esc loses the agent's work" : ''
  return next({...e, props: {...e.props, message: awaited[0].label + warning, suffix: ''}})
}
