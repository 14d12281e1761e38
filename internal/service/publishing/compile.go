package publishing

import (
	"context"
	"io/fs"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/model"
)

// CodeCompileFailed refuses packages whose diagnostics hold an error.
const CodeCompileFailed = "COMPILE_FAILED"

// lastCompilation is a setting's latest compilation without errors, which the next one reuses.
// It stays for as long as the revision cache has room.
type lastCompilation struct {
	fingerprint string
	result      compiler.Result
}

func lastCompilationKey(setting string) string { return "compilation of " + setting }

// compile returns the setting's last result again if that had the same fingerprint, which is empty if there is none.
func (s *Service) compile(ctx context.Context, files fs.FS, options compiler.Options, fingerprint string) (compiler.Result, error) {
	select {
	case s.compiling <- struct{}{}:
		defer func() { <-s.compiling }()
	case <-ctx.Done():
		return compiler.Result{}, ctx.Err()
	}
	last := content.Value[lastCompilation](s.memory, lastCompilationKey(options.Setting))
	if fingerprint != "" && fingerprint == last.fingerprint {
		return last.result, nil
	}
	result := compiler.Recompile(last.result, files, options)
	if result.Snapshot == nil {
		return result, model.Refusef(CodeCompileFailed, "the packages have errors, which the diagnostics list; nothing was published").At("files")
	}
	s.memory.Put(lastCompilationKey(result.Setting), lastCompilation{fingerprint, result}, result.Snapshot, int64(result.Snapshot.Size()))
	return result, nil
}
