package catalog

import (
	"math"
	"slices"
	"strings"
)

// nearestSteps bounds a search, in pairs of characters compared. It covers some thousands of usual names.
const nearestSteps = 1 << 19

// Nearest returns the name that takes the fewest edits to become wanted, in any letter case, or "" if there are no names.
// They must be sorted: in a catalog that is too large to search whole, those that sort closest to wanted are tried.
func Nearest(wanted string, names []string) (nearest string) {
	place, _ := slices.BinarySearch(names, wanted)
	wanted = strings.ToLower(wanted)
	fewest, steps := math.MaxInt, 0
	for away := 0; away < len(names) && steps < nearestSteps; away++ {
		for _, i := range [2]int{place - away - 1, place + away} {
			if i < 0 || i >= len(names) {
				continue
			}
			edits, compared := editsBelow(fewest, wanted, strings.ToLower(names[i]))
			steps += compared + len(names[i])
			if edits < fewest {
				nearest, fewest = names[i], edits
			}
		}
	}
	return nearest
}

// editsBelow counts insertions, deletions, replacements and swaps of neighbours. It gives up with limit once that is reached.
func editsBelow(limit int, a, b string) (edits, compared int) {
	if max(len(a)-len(b), len(b)-len(a)) >= limit {
		return limit, 0
	}
	older, previous, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, previous, row = previous, row, older
		row[0] = i + 1
		for j := range len(b) {
			replaced := previous[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, previous[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		compared += len(b)
		if slices.Min(row) >= limit {
			return limit, compared
		}
	}
	return row[len(b)], compared
}
