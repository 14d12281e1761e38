import type { ShopPromotionFragment } from './promotions.generated'

/** What a promotion does to prices, such as "10% off, 10% less for sellers". */
export function describeEffect({ appliesTo, discountPercent, bonusPercent }: ShopPromotionFragment): string {
  const discounts = Number(discountPercent) > 0
  const effects = [
    discounts && appliesTo !== 'SELL' && `${discountPercent}% off`,
    discounts && appliesTo !== 'BUY' && `${discountPercent}% less for sellers`,
    Number(bonusPercent) > 0 && appliesTo !== 'BUY' && `${bonusPercent}% bonus`,
  ]
  return effects.filter(Boolean).join(', ') || 'No effect'
}
