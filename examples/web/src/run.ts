import { client, graphql, mutate, newKey, query, setting } from './client'
import { drawMarket } from './market'
import { playing } from './playing'
import { drawSheet } from './sheet'

const LastSheet = graphql(`
  query LastSheet($setting: String!) {
    setting(key: $setting) {
      player {
        sheets(inRun: true, first: 1) {
          nodes {
            id
            run {
              id
            }
          }
        }
      }
    }
  }
`)

const RunStart = graphql(`
  mutation RunStart($input: RunStartInput!) {
    runStart(input: $input) {
      run {
        id
      }
      userErrors {
        message
      }
    }
  }
`)

const SheetCreate = graphql(`
  mutation SheetCreate($input: SheetCreateInput!) {
    sheetCreate(input: $input) {
      sheet {
        id
      }
      userErrors {
        message
      }
    }
  }
`)

const BagChange = graphql(`
  mutation BagChange($input: BagChangesInput!) {
    bagChange(input: $input) {
      userErrors {
        message
      }
    }
  }
`)

const BagChanged = graphql(`
  subscription BagChanged($sheet: ID!) {
    bagChanged(sheet: $sheet) {
      id
    }
  }
`)

const MarketDayChanged = graphql(`
  subscription MarketDayChanged($run: ID!) {
    marketDayChanged(run: $run) {
      id
    }
  }
`)

let subscriptions: { unsubscribe: () => void }[] = []

/** Shows a sheet and its run's market, and follows what this page or any other does to them. */
async function play(run: string, sheet: string) {
  Object.assign(playing, { run, sheet })
  subscriptions.forEach((subscription) => subscription.unsubscribe())
  subscriptions = [
    client.subscription(BagChanged, { sheet }).subscribe(drawSheet),
    client.subscription(MarketDayChanged, { run }).subscribe(drawMarket),
  ]
  await Promise.all([drawSheet(), drawMarket()])
}

/** Goes on with the player's newest sheet, if they have one. */
export async function resumeRun() {
  const sheet = (await query(LastSheet, { setting })).setting?.player?.sheets.nodes[0]
  if (sheet?.run) await play(sheet.run.id, sheet.id)
}

/** Starts a run, whose layers are fixed for life, with one character who has some coins. */
export async function startRun(layers: string[], layout: number) {
  const { run } = (await mutate(RunStart, { input: { setting, ruleset: 'tidewrack', layers, idempotencyKey: newKey() } })).runStart
  if (!run) return ''
  const document = { v: layout, build: { abilities: { lungs: 3, hands: 2 }, skills: { swim: 'seasoned' } } }
  const { sheet } = (await mutate(SheetCreate, { input: { setting, run: run.id, name: 'Maren', document, idempotencyKey: newKey() } }))
    .sheetCreate
  if (!sheet) return ''
  await mutate(BagChange, { input: { sheet: sheet.id, changes: [{ coin: 'herring', quantity: 40 }], idempotencyKey: newKey() } })
  await play(run.id, sheet.id)
  return 'A new run has begun.'
}
