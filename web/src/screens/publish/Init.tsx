import { useMutation } from '@tanstack/react-query'
import { useState, type ReactNode } from 'react'
import { request } from '@/api/client'
import { Button, Card, Checkbox, download, ErrorNotice, Notice, plural } from '@/ui'
import { Diagnostics } from './Diagnostics'
import { readBase64, withFiles, type Folder } from './folder'
import { InitFolderDocument } from './publish.generated'

const isData = (path: string) => /\.(json|ya?ml|csv|tsv|xlsx)$/i.test(path)

/** Asks the server for a folder's manifest. The result has the folder with the new files, unless there is an error. */
async function planPackage(folder: Folder, infer: boolean) {
  const name = folder.roots[0] ?? ''
  const entries = [...folder.files].map(([path, file]) => ({ path: path.slice(name.length + 1), file }))
  const read = ({ path, file }: { path: string; file: File }) =>
    readBase64(file).then(
      (base64) => ({ path, base64 }),
      () => Promise.reject(new Error(`${path} cannot be read, or has changed since you chose the folder. Drop the folder again.`)),
    )
  const files = await Promise.all(entries.filter(({ path }) => isData(path)).map(read))
  const otherPaths = entries.map(({ path }) => path).filter((path) => !isData(path))
  const { packageInit } = await request(InitFolderDocument, { input: { name, files, otherPaths, infer, url: location.origin } })
  return {
    ...packageInit,
    diagnostics: packageInit.diagnostics.map((diagnostic) => ({ ...diagnostic, file: diagnostic.file && `${name}/${diagnostic.file}` })),
    made: packageInit.files.length > 0 ? await withFiles(folder, packageInit.files) : undefined,
  }
}

/** Offers to make a package of a folder that has no manifest, and then shows its review. */
export function Init({ folder, review }: { folder: Folder; review: (made: Folder) => ReactNode }) {
  const [infer, setInfer] = useState(true)
  const { data: plan, error, isPending, mutate } = useMutation({ mutationFn: () => planPackage(folder, infer) })
  const dataFiles = [...folder.files.keys()].filter(isData).length
  return (
    <>
      <Card title="This folder has no package.json yet">
        <p>
          The server can write one, as <code>lorekeep init</code> does.{' '}
          {dataFiles > 0
            ? `The folder’s ${plural(dataFiles, 'data file')} will be sent to it, and nothing is released until you confirm.`
            : 'There is no JSON, YAML, CSV, TSV or .xlsx file here, so it writes a small sample game.'}
        </p>
        <div className="spread">
          <Checkbox label="Also guess references, translations and assets" checked={infer} onChange={setInfer} />
          <Button variant={plan?.made ? undefined : 'primary'} busy={isPending} onClick={() => mutate()}>
            Make it a package
          </Button>
        </div>
      </Card>
      <ErrorNotice error={error ?? plan?.userErrors[0]} />
      {plan?.made && (
        <Card title="New files">
          <Notice>Save each at its path in {folder.roots[0]}, so that your next publication has the same kinds and keys.</Notice>
          {plan.files.map(({ path, text }) => (
            <div key={path} className="spread">
              <code>{path}</code>
              <Button small onClick={() => download(path.slice(path.lastIndexOf('/') + 1), text, 'application/json')}>
                Download
              </Button>
            </div>
          ))}
        </Card>
      )}
      {plan && plan.guesses.length > 0 && (
        <Card title="Guesses">
          {plan.guesses.map(({ subject, conclusion, evidence }, index) => (
            <p key={index}>
              <code>{subject}</code> {conclusion}: <span className="muted">{evidence}.</span>
            </p>
          ))}
        </Card>
      )}
      {plan && <Diagnostics diagnostics={plan.diagnostics} folder={folder} />}
      {plan?.made && review(plan.made)}
    </>
  )
}
