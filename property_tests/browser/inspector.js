// Shows the page that the URL's fragment names in three frames, and replaces them with what it finds,
// as JSON. A frame can be narrower than Chromium lets a window be, and has its own colour scheme.

const VIEWS = [
  {name: 'desktop', width: 1100, colorScheme: 'light'},
  {name: 'phone', width: 340, colorScheme: 'dark'},
  {name: 'usual phone', width: 390, colorScheme: 'light'},
]

// Under such a policy no request is made, and each attempt is a message on the console.
const CLOSED_POLICY = /^default-src 'none'(; [a-z-]+ '(none|unsafe-inline)')*$/

function brightness(cssColour) {
  const [red, green, blue] = cssColour.match(/[\d.]+/g).map(Number)
  return (0.3 * red + 0.59 * green + 0.11 * blue) / 255
}

/** Some data other than a dashed limit lies in the plot, and the plot has more than its grey grid. */
function isDrawn(canvas, {Chart}) {
  const chart = Chart.getChart(canvas)
  const area = chart?.chartArea
  if (!(area?.width > 100 && area?.height > 50)) return false
  const isInPlot = (dataset, index) =>
    !dataset.borderDash && chart.getDatasetMeta(index).data.some(point => chart.isPointInArea(point))
  if (!chart.data.datasets.some(isInPlot)) return false
  const {data} = canvas.getContext('2d').getImageData(area.left, area.top, area.width, area.height)
  return data.some((red, at) => at % 4 === 0 && data[at + 3] > 100 && Math.abs(red - data[at + 2]) > 80)
}

function faultsOf(view, {name, colorScheme}) {
  const {body, documentElement: root} = view.document
  const {backgroundColor, color} = view.getComputedStyle(body)
  const suitsAsInk = ink => brightness(ink) > 0.5 === (colorScheme === 'dark')
  const chartInk = view.Chart.helpers.color(view.Chart.defaults.color).rgbString()
  const policy = root.querySelector('meta[http-equiv=Content-Security-Policy]')?.content ?? ''
  const faults = {
    'no policy against requests': !CLOSED_POLICY.test(policy),
    'an undrawn chart': ![...root.querySelectorAll('canvas')].every(each => isDrawn(each, view)),
    'horizontal overflow': root.scrollWidth > root.clientWidth,
    'the wrong scheme': suitsAsInk(backgroundColor) || !suitsAsInk(color) || !suitsAsInk(chartInk),
    'markup from a log': root.querySelector('.planted') !== null,
    'a value that is missing': /undefined|NaN|null|Infinity|\[object/.test(body.innerText),
  }
  return Object.keys(faults).filter(fault => faults[fault]).map(fault => `${name}: ${fault}`)
}

/** For each table, the headings of the columns that are wholly in view with no scrolling. */
function columnsInView({document}) {
  return [...document.querySelectorAll('table')].map(table => {
    const edge = table.parentElement.getBoundingClientRect().right
    const inView = [...table.querySelectorAll('th')].filter(th => th.getBoundingClientRect().right <= edge)
    return inView.map(th => th.innerText).join('|')
  })
}

/** The last choice of each list must draw too. */
function useControls({document, Event}) {
  for (const select of document.querySelectorAll('select')) {
    select.selectedIndex = select.length - 1
    select.dispatchEvent(new Event('change'))
  }
}

for (const {width, colorScheme} of VIEWS) {
  const frame = document.body.appendChild(document.createElement('iframe'))
  Object.assign(frame.style, {width: `${width}px`, height: '700px', colorScheme})
  frame.src = `file://${location.hash.slice(1)}`
}

addEventListener('load', () => {
  const [desktop, phone] = [frames[0], frames[1]]
  useControls(phone)
  const findings = {
    faults: VIEWS.flatMap((view, index) => faultsOf(frames[index], view)),
    charts: desktop.document.querySelectorAll('canvas').length,
    text: desktop.document.body.innerText,
    lastChoiceText: phone.document.body.innerText,
    columnsInView: columnsInView(frames[2]),
  }
  // Escaped, so that it comes through the dump of this document as it is.
  document.body.textContent = JSON.stringify(findings).replace(
    /[<>&\u00a0]/g,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)
})
