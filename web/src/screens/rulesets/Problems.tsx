import { Badge, plural, words } from '@/ui'
import type { RulesetProblemFragment } from './rulesets.generated'
import './problems.css'

const shown = 50

/** The faults in an uploaded file, each with its source line. */
export function Problems({ problems = [] }: { problems?: RulesetProblemFragment[] }) {
  if (problems.length === 0) return null
  return (
    <ul className="ruleset-problems" aria-label="Problems">
      {problems.slice(0, shown).map(({ severity, file, line, column, message, excerpt }, index) => (
        <li key={index}>
          <div className="row">
            <Badge tone={severity === 'ERROR' ? 'bad' : 'warn'}>{words(severity)}</Badge>
            <code>{line > 0 ? `${file}:${line}:${column}` : file}</code>
          </div>
          <div>{message}</div>
          {excerpt && <pre className="code">{excerpt}</pre>}
        </li>
      ))}
      {problems.length > shown && <li className="muted">{plural(problems.length - shown, 'more problem')}</li>}
    </ul>
  )
}
