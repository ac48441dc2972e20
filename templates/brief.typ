// The two-page brief. All words arrive as data from render/brief.py, and are only ever set as text.
#let data = json(bytes(sys.inputs.content))

#let ink = rgb("#1c2126")
#let muted = rgb("#59626b")
#let rule = rgb("#dfe1e3")
#let wash = rgb("#f6f6f3")
#let blue = rgb("#0072b2")
#let good = rgb("#116b45")
#let bad = rgb("#a63a0a")
#let accent = (good: good, bad: bad, mixed: rgb("#c98a00")).at(data.tone, default: muted)
// Libertinus comes with Typst, so there is a font even on a bare machine.
#let sans = ("Helvetica Neue", "Arial", "Liberation Sans", "DejaVu Sans", "Libertinus Serif")

// A name without spaces must still be able to wrap.
#let breakable(words) = {
  let in-pieces(long) = long.text.clusters().chunks(8).map(piece => box(piece.join())).join()
  show regex("[\\p{Latin}\\p{Greek}\\p{Cyrillic}[[:punct:]]\\d]{30,}"): in-pieces
  words
}
#let say(runs) = for run in runs {
  if run.is_name { strong(breakable(run.text)) } else { run.text }
}
#let small(body) = text(size: 0.85em, fill: muted, body)

// A page's worth of content, in smaller type if long names would make it spill over.
#let one-page(body) = layout(room => {
  let size = 11.5pt
  while size > 4pt and measure(block(width: room.width, text(size: size, body))).height > room.height {
    size -= 0.5pt
  }
  block(width: 100%, text(size: size, body))
})

#set document(title: data.title, date: none)
#set text(font: sans, fill: ink, lang: "en", size: 10.5pt, hyphenate: false)
#set par(leading: 0.62em, spacing: 0.95em)
#set list(spacing: 0.8em)
#set page(paper: "a4", margin: (x: 20mm, top: 18mm, bottom: 20mm), footer: context {
  set text(size: 8pt, fill: muted)
  grid(columns: (1fr, auto), say(data.imprint), counter(page).display("1 of 1", both: true))
})
#show heading: it => block(above: 1.5em, below: 0.75em, sticky: true, it.body)
#show heading.where(level: 1): set text(size: 0.8em, fill: muted)
#show heading.where(level: 2): set text(size: 1em)

#let score(one) = (
  [#strong(say(one.title)) \ #text(size: 0.85em, say(one.question))],
  align(right, small(say(one.range))),
  align(right, text(size: 1.6em, weight: "bold", say(one.value))),
)

#let hundred(marks) = {
  let mark(filled) = circle(
    radius: 0.36em,
    fill: if filled { blue },
    stroke: 0.08em + if filled { blue } else { bad },
  )
  par(say(marks.sentence))
  pdf.artifact(grid(columns: 20, gutter: 0.3em, ..range(100).map(i => mark(i < marks.filled))))
  small[#box(mark(true)) #say(marks.keys.at(0)) \ #box(mark(false)) #say(marks.keys.at(1))]
}

#one-page({
  heading(level: 1, breakable(data.title))
  for paragraph in data.about { par(text(fill: muted, breakable(paragraph))) }
  if data.meta != () { par(small(data.meta.map(run => breakable(run.text)).join())) }

  block(above: 1.4em, below: 1.4em, stroke: (left: 0.3em + accent), inset: (left: 1em, y: 0.4em), {
    set par(leading: 0.5em)
    text(font: "Libertinus Serif", size: 2em, say(data.headline))
  })
  par(text(size: 1.08em, say(data.reasons)))
  for caution in data.cautions { block(width: 100%, fill: rgb("#fdf6e4"), inset: 0.7em, say(caution)) }
  grid(
    columns: (10em, 1fr),
    inset: (y: 0.7em),
    stroke: (top: 0.5pt + rule),
    ..data.facts.map(fact => (text(fill: muted, weight: "bold", fact.label), say(fact.sentence))).flatten(),
  )

  heading(level: 2, say(data.scores_title))
  if data.scope != () { par(say(data.scope)) }
  grid(
    columns: (1fr, auto, auto),
    align: horizon,
    fill: wash,
    inset: 0.7em,
    row-gutter: 0.3em,
    ..data.scores.map(score).flatten(),
  )
  par(small(say(data.small_print)))

  // The chart keeps to a height that leaves room for the words, however many models it shows.
  context {
    let chart = image.with(bytes(sys.inputs.chart), alt: data.chart_text)
    let tall = measure(chart(width: 30em)).height > 19em.to-absolute()
    let drawn = if tall { chart(height: 19em) } else { chart(width: 30em) }
    let caption = small(say(data.chart_caption))
    block(above: 1.6em, grid(columns: (auto, 1fr), gutter: 1.5em, align: horizon, drawn, caption))
  }
})

#pagebreak()

#one-page({
  if data.gates != () {
    heading(level: 2)[Gates: the rules that a model must meet]
    for gate in data.gates {
      let word = if gate.passed { text(fill: good)[Passed] } else { text(fill: bad)[Failed] }
      grid(columns: (4.5em, 1fr), strong(word), say(gate.text))
    }
    if data.gates_footnote != "" { par(small(data.gates_footnote)) }
  }
  if data.findings != () {
    heading(level: 2)[Also worth a look]
    list(..data.findings.map(say))
  }

  heading(level: 2)[What the figures mean]
  if data.marks != () {
    block(below: 1.4em, grid(columns: (1fr, 1fr), gutter: 2em, align: bottom, ..data.marks.map(hundred)))
    par[F1 blends recall and precision into one score, which stays near the weaker of the two.]
  }
  let meaning(one) = (
    strong(one.title),
    {
      set par(spacing: 0.62em)
      par[#emph(say(one.question)) #say(one.reading)]
      if one.worked != () { par(say(one.worked)) }
      par(small[When it misleads: #say(one.misleads)])
    },
  )
  grid(
    columns: (7em, 1fr),
    inset: (y: 0.8em),
    stroke: (top: 0.5pt + rule),
    ..data.meanings.map(meaning).flatten(),
  )
})
