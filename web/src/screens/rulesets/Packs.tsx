import { useMutation } from '@/api/hooks'
import { useCanChangeLibrary } from '@/shell/session'
import { Button, ErrorNotice, languageName, Notice } from '@/ui'
import { RulesetPacksFetchDocument, type PacksFragment } from './rulesets.generated'

export const missingPacks = ({ packs }: PacksFragment) => packs.filter(({ isInstalled }) => !isInstalled)

/** Says which language packs a version from the catalog lacks, and why, and offers to fetch them. */
export function MissingPacks({ version }: { version: PacksFragment }) {
  const editable = useCanChangeLibrary()
  const { run, pending, error } = useMutation(RulesetPacksFetchDocument)
  const missing = missingPacks(version)
  if (missing.length === 0) return null
  const names = missing.map(({ locale }) => languageName(locale)).join(', ')
  if (!version.isCurrent) return <Notice>Only the current version keeps its language packs, so this one lacks {names}.</Notice>
  return (
    <>
      <Notice tone="warn">
        <div className="missing-packs">
          <p>These language packs are missing, so their readers get English: {names}.</p>
          {missing.some(({ failure }) => !failure) && <p>After a rollback, a version’s packs have to be fetched again.</p>}
          {missing.map(
            ({ locale, failure }) =>
              failure && (
                <p key={locale} className="small">
                  The pack for {locale} failed: {failure}
                </p>
              ),
          )}
          {editable && (
            <Button small busy={pending} onClick={() => run({ ruleset: version.key })}>
              Fetch the packs
            </Button>
          )}
        </div>
      </Notice>
      <ErrorNotice error={error} />
    </>
  )
}
