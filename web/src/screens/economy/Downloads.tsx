import { useMutation } from '@tanstack/react-query'
import { authorizedFetch, errorOf } from '@/api/client'
import { useWorld } from '@/shell/world'
import { Button, Card, download, ErrorNotice } from '@/ui'
import { useTimeRange } from '../trades/TimeRange'

const files = [
  { name: 'trades', title: 'Trades', about: 'One row for each trade of every shop, newest first.' },
  { name: 'ledger', title: 'Ledger', about: 'One row for each change to a wallet or an inventory, by player.' },
  { name: 'flows', title: 'Flows', about: 'One row for each currency, day and source. Days count whole.' },
]

export function Downloads() {
  const { from, until, fields } = useTimeRange()
  return (
    <>
      <div className="toolbar">{fields}</div>
      <div className="grid">
        {files.map((file) => (
          <FileCard key={file.name} file={file} from={from} until={until} />
        ))}
      </div>
    </>
  )
}

function FileCard({ file, from, until }: { file: (typeof files)[number]; from: string; until: string }) {
  const { setting, channel } = useWorld()
  async function save() {
    const filters = new URLSearchParams({ channel, ...(from && { from }), ...(until && { until }) })
    const response = await authorizedFetch(`/api/v1/economy/${encodeURIComponent(setting)}/${file.name}.csv?${filters}`)
    if (!response.ok) throw await errorOf(response)
    const content = await response.blob().catch(() => {
      throw new Error('The download broke off, so nothing was saved. Try again.')
    })
    download(`${setting}-${channel}-${file.name}.csv`, content, 'text/csv')
  }
  const { mutate, isPending, error } = useMutation({ mutationFn: save })
  return (
    <Card title={file.title}>
      <p className="muted">{file.about}</p>
      <ErrorNotice error={error} />
      <div className="row">
        <Button busy={isPending} onClick={() => mutate()}>
          Download {file.name}.csv
        </Button>
      </div>
    </Card>
  )
}
