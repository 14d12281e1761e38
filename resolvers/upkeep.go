package resolvers

import (
	"context"

	"github.com/lorekeep/lorekeep/graph/generated"
	"github.com/lorekeep/lorekeep/graph/generated/api"
	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/service/upkeep"
	"github.com/lorekeep/lorekeep/model"
)

func (r mutationResolver) PlayerErase(ctx context.Context, input api.PlayerEraseInput) (*api.PlayerErasePayload, error) {
	player, err := subject(ctx, input.Setting, input.Channel, &input.Player)
	if err != nil {
		return nil, err
	}
	records, err := r.UpkeepService.Erase(ctx, player)
	refused, err := refusals(err)
	return &api.PlayerErasePayload{RecordCount: records, UserErrors: refused}, err
}

func (r mutationResolver) StoragePrune(ctx context.Context, input api.StoragePruneInput) (*api.StoragePrunePayload, error) {
	pruned, err := r.UpkeepService.Prune(ctx, upkeep.Pruning{
		Setting: input.Setting, OlderThanDays: input.OlderThanDays, KeepRollbacks: input.KeepRollbacks, DryRun: input.DryRun,
	})
	refused, err := refusals(err)
	return &api.StoragePrunePayload{
		Revisions: pruned.Revisions, BlobCount: pruned.Blobs.Count, BlobBytes: pruned.Blobs.Bytes,
		DeliveryCount: pruned.Deliveries, UserErrors: refused,
	}, err
}

type verificationResolver struct{ *Resolver }

func (r root) Verification() generated.VerificationResolver { return verificationResolver(r) }

func (r verificationResolver) DamagedBlobs(ctx context.Context, verification *model.Verification) ([]string, error) {
	type damagedKey struct{ setting string }
	return request.Once(ctx, damagedKey{verification.Setting}, func() ([]string, error) {
		return r.BlobService.Verify(ctx, verification.Setting)
	})
}
