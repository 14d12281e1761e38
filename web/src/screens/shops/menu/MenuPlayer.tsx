import { useQuery } from '@/api/hooks'
import { Link, useParam } from '@/shell/navigation'
import { useCan } from '@/shell/session'
import { useWorld, worldHref } from '@/shell/world'
import { Button, ErrorNotice, formatMoney, languageOptions, Loaded, Notice, Select } from '@/ui'
import { PlayerPicker } from '../../players/PlayerField'
import { PlayerSuggestionsDocument } from '../../players/players.generated'
import type { ShopHeadFragment } from '../shops.generated'
import { AmountDialog } from './AmountDialog'
import { GameBalanceDocument } from './menu.generated'
import { MenuBoard } from './MenuBoard'
import { RichText } from './RichText'
import { useMenu } from './useMenu'
import './menu.css'

export function MenuPlayer({ shop }: { shop: ShopHeadFragment }) {
  const can = useCan()
  const world = useWorld()
  const [chosen, setPlayer] = useParam('player')
  const picksPlayer = can('OPERATOR', 'BACKEND')
  const known = useQuery(PlayerSuggestionsDocument, picksPlayer && !chosen ? { ...world, search: '' } : null)
  const player = picksPlayer && chosen ? chosen : null
  // No player is chosen by default, since a click spends that player's money.
  const suggestions = known.data?.setting?.players.nodes.slice(0, 3) ?? []
  return (
    <PlayerMenu
      key={player}
      shop={shop.key}
      player={player}
      playable={player !== null && can('BACKEND')}
      picker={picksPlayer && <PlayerPicker label="Player" value={chosen} onChange={setPlayer} />}
    >
      {!can('BACKEND') && <Notice>This is a preview. Playing the menu needs a backend’s or an admin’s key.</Notice>}
      {can('BACKEND') && !player && (
        <Notice>
          <span className="row">
            Choose a player to play the menu. Their trades are real.
            {suggestions.map(({ key }) => (
              <Button key={key} small variant="primary" onClick={() => setPlayer(key)}>
                Play as {key}
              </Button>
            ))}
          </span>
        </Notice>
      )}
    </PlayerMenu>
  )
}

interface PlayerMenuProps {
  shop: string
  player: string | null
  playable: boolean
  picker: React.ReactNode
  children: React.ReactNode
}

function PlayerMenu({ shop, player, playable, picker, children }: PlayerMenuProps) {
  const world = useWorld()
  const [locale, setLocale] = useParam('locale')
  const play = useMenu(shop, player, locale || null)
  const drawn = play.query.data?.setting?.shop
  const language = drawn?.revision.language
  const { menuWithDialog, menu } = play
  return (
    <>
      <div className="toolbar">
        {picker}
        {drawn && (
          <Select label="Language" value={drawn.revision.language.locale} onChange={setLocale} options={languageOptions(drawn.revision)} />
        )}
        {player && drawn?.currency.kind === 'PLACEHOLDER' && (
          <GameBalance shop={drawn.key} player={player} symbol={drawn.currency.symbol} />
        )}
        {player && drawn?.wallet && (
          <p className="menu-wallet">
            <Link href={worldHref(world, `/players/${encodeURIComponent(player)}`)}>Wallet</Link>
            <strong className="figures">{formatMoney(drawn.wallet.balance, drawn.currency.symbol)}</strong>
          </p>
        )}
      </div>
      {children}
      <ErrorNotice error={play.error} />
      <Loaded query={play.query}>
        {() =>
          drawn &&
          menu && (
            <div className="game" lang={language?.locale}>
              {play.closed ? (
                <div className="game-closed">
                  <p lang="en">The menu is closed.</p>
                  <Button onClick={play.reopen}>Open it again</Button>
                </div>
              ) : (
                <MenuBoard
                  menu={menu}
                  symbol={drawn.currency.symbol}
                  onPress={playable ? (how) => !play.pending && void play.press(menu, how) : undefined}
                />
              )}
              <div className="game-chat" role="log" aria-label="Messages to the player">
                {play.messages.map((message, index) => (
                  <RichText key={index} text={message} />
                ))}
              </div>
            </div>
          )
        }
      </Loaded>
      {menuWithDialog?.dialog && (
        <AmountDialog
          dialog={menuWithDialog.dialog}
          shop={menuWithDialog.shop.key}
          player={player}
          symbol={drawn?.currency.symbol ?? ''}
          problem={play.messages[0]?.plain ?? play.error?.message}
          onClose={play.dismiss}
          onAnswer={(how) => play.press(menuWithDialog, how)}
        />
      )}
    </>
  )
}

/** A query of its own, since it calls the game, and the menu must be drawn even if that fails. */
function GameBalance({ shop, player, symbol }: { shop: string; player: string; symbol: string }) {
  const { data, error } = useQuery(GameBalanceDocument, { ...useWorld(), shop, player })
  return (
    <p className="menu-wallet">
      <span className="muted">In the game</span>
      <strong className="figures">{error ? 'No answer' : formatMoney(data?.setting?.shop?.externalBalance, symbol)}</strong>
    </p>
  )
}
