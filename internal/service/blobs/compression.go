package blobs

import (
	"sync"
	"weak"

	"github.com/klauspost/compress/zstd"
)

// idleCompressor is a weak pointer because a compressor holds megabytes, which a server that stores no blob should give back.
var idleCompressor struct {
	sync.Mutex
	weak.Pointer[zstd.Encoder]
}

func compressor() *zstd.Encoder {
	idleCompressor.Lock()
	defer idleCompressor.Unlock()
	encoder := idleCompressor.Value()
	if encoder == nil {
		// The options are constants, so this cannot fail.
		encoder, _ = zstd.NewWriter(nil, zstd.WithWindowSize(chunkBytes), zstd.WithEncoderCRC(false), zstd.WithZeroFrames(true))
		idleCompressor.Pointer = weak.Make(encoder)
	}
	return encoder
}

var decompressor = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(2*chunkBytes)) // The option is a constant, so this cannot fail.
	return decoder
})
