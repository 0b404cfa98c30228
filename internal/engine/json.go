package engine

import (
	"encoding/json"
	"strings"
)

// normalJSON gives one text for equal documents: keys in order, no spaces, and each number in its normal form.
func normalJSON(s string) (string, bool) {
	if !json.Valid([]byte(s)) {
		return "", false
	}
	decoder := json.NewDecoder(strings.NewReader(s))
	decoder.UseNumber()
	var document any
	if err := decoder.Decode(&document); err != nil {
		return "", false
	}
	var normal strings.Builder
	encoder := json.NewEncoder(&normal)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(withNormalNumbers(document)); err != nil {
		return "", false
	}
	// The decoder turns every lone surrogate into U+FFFD, which would make different documents equal.
	if strings.ContainsRune(normal.String(), '\uFFFD') && strings.Contains(strings.ToLower(s), `\ud`) {
		return s, true
	}
	return strings.TrimSuffix(normal.String(), "\n"), true
}

func withNormalNumbers(node any) any {
	switch node := node.(type) {
	case json.Number:
		if n, ok := normalNumber(string(node)); ok {
			return json.Number(n.Text)
		}
	case []any:
		for i, element := range node {
			node[i] = withNormalNumbers(element)
		}
	case map[string]any:
		for key, element := range node {
			node[key] = withNormalNumbers(element)
		}
	}
	return node
}
