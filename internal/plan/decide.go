package plan

// action is what becomes of a file or an entry that a battery already has.
type action int

const (
	keep     action = iota
	replace         // with the new version
	drop            // the battery no longer ships it
	keepEdit        // the battery no longer ships it, but the user edited it
	keepGone        // the battery changed it, but the user deleted it
	combine         // both changed it
)

// decide takes three hashes. An empty one means that there is nothing.
func decide(base, disk, next string) action {
	switch {
	case disk == next, base == next:
		return keep // already right, or only the user changed it
	case disk == base && next == "":
		return drop
	case disk == base:
		return replace
	case next == "":
		return keepEdit
	case disk == "":
		return keepGone
	default:
		return combine
	}
}

const (
	saysEdited  = "you edited it, so it stays"
	saysDeleted = "you deleted it, so it stays deleted"
)

func saysUsers(battery string) string { return "yours stays, in place of the one from " + battery }
