package mysql

import (
	"slices"
	"strings"

	"terraform-provider-rowcount/internal/sqltext"
)

type language struct {
	sqltext.Lexer
	// pipesJoinText is the SQL mode in which || is not OR.
	pipesJoinText bool
}

func newLanguage(sqlMode string) language {
	modes := strings.Split(sqlMode, ",")
	lexer := sqltext.Lexer{
		NameQuotes: "`", StringQuotes: `'"`, Backslash: !slices.Contains(modes, "NO_BACKSLASH_ESCAPES"),
		HashComments: true, SpacedDashes: true, CodeComments: true,
	}
	if slices.Contains(modes, "ANSI_QUOTES") {
		lexer.NameQuotes += `"`
		lexer.StringQuotes = `'`
	}
	return language{lexer, slices.Contains(modes, "PIPES_AS_CONCAT")}
}

func (language) Listings() []string { return []string{"show", "describe", "desc"} }

func (language) FoldsToLower() bool { return false }

// HasSideEffects refuses nothing: what a function leaves behind is in the session, which is then closed.
func (language) HasSideEffects(string) bool { return false }
