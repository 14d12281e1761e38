import type { StyledTextFragment } from './menu.generated'

/** A line of styled text on the menu's dark background. The spans are data, and never become markup. */
export function RichText({ text }: { text: StyledTextFragment }) {
  return (
    <p className="rich-text" dir="auto">
      {text.spans.map((span, index) => (
        <span
          key={index}
          style={{
            color: span.color ? legible(span.color) : undefined,
            fontWeight: span.bold ? 700 : undefined,
            fontStyle: span.italic ? 'italic' : undefined,
            textDecorationLine: [span.underlined && 'underline', span.strikethrough && 'line-through'].filter(Boolean).join(' '),
            filter: span.obfuscated ? 'blur(3px)' : undefined,
          }}
        >
          {span.text}
        </span>
      ))}
    </p>
  )
}

/** Lightens a `#rrggbb` until it has a contrast of 4.5 against the menu. */
function legible(color: string): string {
  let channels = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16))
  while (luminance(channels) < 0.26) channels = channels.map((channel) => Math.ceil(channel + (255 - channel) / 10))
  return `rgb(${channels.join(' ')})`
}

function luminance(channels: number[]): number {
  const [red = 0, green = 0, blue = 0] = channels.map((channel) => (channel / 255) ** 2.2)
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue
}
