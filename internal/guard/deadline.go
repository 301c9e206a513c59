package guard

import (
	"context"
	"time"
)

// timeLimit is less than the hooks' timeout: a hook that times out lets the call through.
const timeLimit = 3 * time.Second

// Unjudged returns the verdict on a call that could not be judged: v for the main thread, and a denial for a restricted agent.
func (g *Guard) Unjudged(call Call, v Verdict) Verdict {
	if call.Restricted || g.IsRestricted(call.Agent) {
		v.Decision = Deny
	}
	return v
}

// InTime runs judge on behalf of a hook, and turns a panic or a stall into a verdict. A panic would exit 2, which blocks the main thread.
func (g *Guard) InTime(call Call, judge func(context.Context) Verdict) Verdict {
	ctx, cancel := context.WithTimeout(context.Background(), timeLimit)
	defer cancel()
	failure := Verdict{Pass, "guard-failed", "the guard could not reach a verdict on this call", "try a simpler command."}
	done := make(chan Verdict, 1)
	go func() {
		defer func() {
			if recover() != nil {
				done <- g.Unjudged(call, failure)
			}
		}()
		done <- judge(ctx)
	}()
	select {
	case verdict := <-done:
		return verdict
	case <-ctx.Done():
		return g.Unjudged(call, failure)
	}
}
