import type { EffectFragment } from './migration.generated'

const outcomes = { WRITTEN: 'Written to', TARGET_TAKEN: 'Kept the value already in', DROPPED: 'Dropped, since it does not fit' }

/** Says what one step did to one sheet. */
export function Outcome({ effect }: { effect: EffectFragment }) {
  return (
    <>
      {outcomes[effect.outcome]} <code>{effect.targetKey}</code>
      {effect.fellToElse && ', the fallback'}
    </>
  )
}
