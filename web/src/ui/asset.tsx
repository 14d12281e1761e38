import { useState } from 'react'
import { formatCount } from './format'
import './asset.css'

export interface ShownAsset {
  path: string
  url: string
  sha256: string
  mediaType: string
  bytes: number
  width: number | null
  height: number | null
}

/** The dashboard may load images only from its own server, so it does not use a CDN's address. */
const addressOf = ({ url, sha256 }: ShownAsset) => (url.startsWith('/') ? url : `/files/${sha256}`)

/** A small picture of an image. It shows nothing for other files, or for an image that cannot be loaded. */
export function Thumbnail({ asset, large }: { asset: ShownAsset | undefined; large?: boolean }) {
  const [failed, setFailed] = useState('')
  if (!asset?.mediaType.startsWith('image/') || failed === asset.url) return null
  return (
    <img
      className={large ? 'thumbnail thumbnail-large' : 'thumbnail'}
      src={addressOf(asset)}
      alt={large ? asset.path : ''}
      loading="lazy"
      onError={() => setFailed(asset.url)}
    />
  )
}

/** Assets side by side, each with its picture, its size and a link to the file. */
export function AssetList({ assets }: { assets: ShownAsset[] }) {
  return (
    <ul className="assets">
      {assets.map((asset) => (
        <li key={asset.path}>
          <Thumbnail asset={asset} large />
          <div>
            <a href={addressOf(asset)} target="_blank" rel="noreferrer">
              <bdi>{asset.path}</bdi>
            </a>
            <div className="muted small">
              {asset.width !== null && asset.height !== null && `${asset.width} × ${asset.height} · `}
              {formatCount(asset.bytes)} bytes
            </div>
          </div>
        </li>
      ))}
    </ul>
  )
}
