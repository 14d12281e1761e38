import { useState } from 'react'
import { Link, useNavigate } from '@/shell/navigation'
import { Button, Card, Empty, formatCount, FormDialog, Loaded } from '@/ui'
import { AddDialog, useDefinitionsHref } from '../AddDialog'
import { CarryTranslations } from '../carry'
import { useDraft, useDraftQuery } from '../draft'
import { describe } from '../values'
import { Form } from './Field'
import { DraftReferrersDocument } from './form.generated'
import { hasTypedJson, JsonEditor } from './JsonEditor'
import { useDefinition, type EditedDefinition } from './useDefinition'

const mostReferrersShown = 30

export default function DefinitionPage({ kind, definitionKey }: { kind: string; definitionKey: string }) {
  const table = <Link href={useDefinitionsHref()(kind)}>{kind}</Link>
  return (
    <Loaded query={useDefinition(kind, definitionKey)}>
      {(definition) =>
        definition ? (
          <Definition definition={definition} table={table} />
        ) : (
          <Empty title="No such definition">
            This draft has no “{definitionKey}” among its {table}.
          </Empty>
        )
      }
    </Loaded>
  )
}

function Definition({ definition, table }: { definition: EditedDefinition; table: React.ReactNode }) {
  const { kind, key, body, file } = definition
  const { id } = useDraft()
  const navigate = useNavigate()
  const href = useDefinitionsHref()
  const [asJson, setAsJson] = useState(() => hasTypedJson(id, definition))
  const [dialog, setDialog] = useState<'duplicate' | 'delete'>()
  const close = () => setDialog(undefined)
  function remove() {
    definition.set('', body, undefined)
    navigate(href(kind.key))
  }
  const actions = (
    <>
      <Button small onClick={() => setAsJson(!asJson)}>
        {asJson ? 'Show the form' : 'Show JSON'}
      </Button>
      {definition.canEdit && (
        <>
          <Button small onClick={() => setDialog('duplicate')}>
            Duplicate
          </Button>
          <Button small onClick={() => setDialog('delete')}>
            Delete
          </Button>
        </>
      )}
    </>
  )
  return (
    <div className="form-page">
      <Card
        actions={actions}
        title={
          <>
            {table} / <bdi>{key}</bdi>
          </>
        }
      >
        {asJson ? <JsonEditor definition={definition} /> : <Form definition={definition} />}
      </Card>
      <div className="stack">
        <Card title="Referred to by">
          <Referrers definition={definition} />
        </Card>
        <p className="muted small breakable">{file ? `Written in ${file}` : 'Added in this draft'}</p>
        <CarryTranslations kind={kind} />
      </div>
      {dialog === 'duplicate' && <AddDialog kind={kind} original={definition} onClose={close} />}
      {dialog === 'delete' && (
        <FormDialog danger title={`Delete ${key}?`} submitLabel="Delete" onSubmit={remove} onClose={close}>
          <p>Each value that refers to it becomes an error, which must be mended before the draft is published.</p>
          <Referrers definition={definition} />
        </FormDialog>
      )}
    </div>
  )
}

function Referrers({ definition: { kind, key } }: { definition: EditedDefinition }) {
  const href = useDefinitionsHref()
  return (
    <Loaded query={useDraftQuery(DraftReferrersDocument, { kind: kind.key, key })}>
      {({ draft }) => {
        const referrers = draft?.definition?.referrers ?? []
        if (referrers.length === 0) return <p className="muted">Nothing refers to it.</p>
        return (
          <ul className="form-referrers">
            {referrers.slice(0, mostReferrersShown).map((referrer) => (
              <li key={describe(referrer)}>
                <Link href={href(referrer.kind, referrer.key)}>{describe(referrer)}</Link>
              </li>
            ))}
            {referrers.length > mostReferrersShown && <li>and {formatCount(referrers.length - mostReferrersShown)} more</li>}
          </ul>
        )
      }}
    </Loaded>
  )
}
