import {
  getNamedType,
  isAbstractType,
  isEnumType,
  isInputObjectType,
  isInterfaceType,
  isObjectType,
  type GraphQLArgument,
  type GraphQLNamedType,
  type GraphQLSchema,
  type GraphQLType,
} from 'graphql'
import { useState } from 'react'
import { Button, Card, hasWords, SearchField } from '@/ui'

interface Member {
  name: string
  description?: string | null
  deprecationReason?: string | null
  type?: GraphQLType
  args?: readonly GraphQLArgument[]
}

const mostMatches = 40

function membersOf(type: GraphQLNamedType): readonly Member[] {
  if (isObjectType(type) || isInterfaceType(type) || isInputObjectType(type)) return Object.values<Member>(type.getFields())
  return isEnumType(type) ? type.getValues() : []
}

function search(schema: GraphQLSchema, text: string): Member[] {
  const types = Object.values(schema.getTypeMap()).filter(({ name }) => !name.startsWith('__'))
  const matches = ({ name }: Member) => hasWords(name, text)
  return [
    ...types.filter(matches).map((type) => ({ name: '', description: type.description, type })),
    ...types.flatMap((type) =>
      membersOf(type)
        .filter(matches)
        .map((member) => ({ ...member, name: `${type.name}.${member.name}` })),
    ),
  ].slice(0, mostMatches)
}

function rootsOf(schema: GraphQLSchema): Member[] {
  const roots = { query: schema.getQueryType(), mutation: schema.getMutationType(), subscription: schema.getSubscriptionType() }
  return Object.entries(roots).flatMap(([name, type]) => (type ? { name, type, description: type.description } : []))
}

export function Docs({ schema }: { schema: GraphQLSchema }) {
  const [trail, setTrail] = useState<string[]>([])
  const [text, setText] = useState('')
  const type = text ? undefined : schema.getType(trail.at(-1) ?? '')
  const members = text ? search(schema, text.trim()) : type ? membersOf(type) : rootsOf(schema)
  function open(name: string) {
    setText('')
    setTrail([...trail, name])
  }
  const link = (to: GraphQLType) => (
    <button className="docs-type" onClick={() => open(getNamedType(to).name)}>
      {String(to)}
    </button>
  )

  return (
    <Card
      flush
      title={type?.name ?? 'Documentation'}
      actions={
        type && (
          <Button small onClick={() => setTrail(trail.slice(0, -1))}>
            Back
          </Button>
        )
      }
    >
      <div className="docs" key={type?.name}>
        <SearchField label="Search the schema" value={text} onChange={setText} />
        {type && <Prose text={type.description} />}
        {type && isAbstractType(type) && (
          <div className="row">
            One of{' '}
            {schema.getPossibleTypes(type).map((one) => (
              <span key={one.name}>{link(one)}</span>
            ))}
          </div>
        )}
        {text && members.length === 0 && <p className="muted">No type or field has that in its name.</p>}
        {members.map((member, index) => (
          <div key={index} className="docs-member">
            <code>
              <strong>{member.name}</strong>
              {member.name && member.type && ': '}
              {member.type && link(member.type)}
            </code>
            <Prose text={member.description} />
            <Prose text={member.deprecationReason && `Deprecated: ${member.deprecationReason}`} />
            {member.args?.map((argument) => (
              <div key={argument.name} className="docs-argument">
                <code>
                  {argument.name}: {link(argument.type)}
                  {argument.defaultValue !== undefined && ` = ${JSON.stringify(argument.defaultValue)}`}
                </code>
                <Prose text={argument.description} />
              </div>
            ))}
          </div>
        ))}
      </div>
    </Card>
  )
}

/** A description, with what is between backticks as code. The rest of Markdown stays text, since authors write these. */
function Prose({ text }: { text: string | null | undefined }) {
  if (!text) return null
  return <p className="muted small">{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</p>
}
