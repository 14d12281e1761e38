import { useSegments } from '@/shell/segments'
import { ShopList } from './ShopList'
import { ShopScreen } from './ShopScreen'
import './shops.css'

export default function Shops() {
  const [shop, tab = 'stock'] = useSegments()
  return shop ? <ShopScreen key={shop} shopKey={shop} tab={tab} /> : <ShopList />
}
