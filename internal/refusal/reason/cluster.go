package reason

import "github.com/maitred/maitred/internal/refusal"

// The cluster, its members and its commands.
var (
	NeedsClusterVersion = declare1("needs_cluster_version", refusal.Unavailable, number("Version"))
	IncompleteCommand   = declare("incomplete_command", refusal.Invalid)
	ErasureOutOfRange   = declare("erasure_out_of_range", refusal.Invalid)
	TermsOutOfRange     = declare("terms_out_of_range", refusal.Invalid)
	WaitOutOfRange      = declare("wait_out_of_range", refusal.Invalid)
	KeyReused           = declare("key_reused", refusal.KeyReused)
)
