package outbound

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"syscall"
)

// explain replaces an error of net/http, whose text would reveal the URL
// and this network's addresses.
func explain(ctx context.Context, err error) error {
	if call, ok := errors.AsType[*url.Error](err); ok {
		err = call.Err
	}
	_, unresolved := errors.AsType[*net.DNSError](err)
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, ErrPrivateAddress):
		return ErrPrivateAddress
	case errors.Is(err, ErrRedirect), errors.Is(err, ErrBadURL), errors.Is(err, ErrTooLarge):
		return err
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case unresolved:
		return fmt.Errorf("%w: the name was not found", ErrUnreachable)
	case untrusted:
		return fmt.Errorf("%w: its certificate is not trusted", ErrUnreachable)
	case errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("%w: nothing listens there", ErrUnreachable)
	}
	return ErrUnreachable
}
