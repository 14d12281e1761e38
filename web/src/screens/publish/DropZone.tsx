import { useRef, useState, type DragEvent } from 'react'
import { Button, ErrorNotice, Icon, plural } from '@/ui'
import { readDropped, readPicked, type Folder } from './folder'

export function DropZone({ folder, onFolder }: { folder: Folder | undefined; onFolder: (folder: Folder | undefined) => void }) {
  const input = useRef<HTMLInputElement>(null)
  const [over, setOver] = useState(false)
  const [error, setError] = useState<Error>()

  function take(reading: Promise<Folder>) {
    setError(undefined)
    onFolder(undefined)
    reading.then(onFolder, setError)
  }
  function hover(event: DragEvent) {
    event.preventDefault()
    setOver(event.type === 'dragover')
  }
  function drop(event: DragEvent) {
    hover(event)
    take(readDropped(event.dataTransfer.items))
  }

  return (
    <>
      <div className="drop-zone" data-over={over} data-filled={!!folder} onDragOver={hover} onDragLeave={hover} onDrop={drop}>
        <Icon name="upload" size={28} />
        <div>
          <strong>{folder ? `${folder.roots.join(', ')}: ${plural(folder.files.size, 'file')}` : 'Drop a folder here'}</strong>
          <p className="muted">
            {folder
              ? 'After an edit, drop it again.'
              : 'A package, a folder of packages, or a folder of spreadsheets, YAML or JSON. You see what would change before anything does.'}
          </p>
        </div>
        <Button onClick={() => input.current?.click()}>Choose a folder</Button>
        <input
          ref={input}
          type="file"
          hidden
          {...{ webkitdirectory: '' }}
          onChange={({ target }) => {
            if (target.files?.length) take(readPicked(target.files))
            target.value = ''
          }}
        />
      </div>
      <ErrorNotice error={error} />
    </>
  )
}
