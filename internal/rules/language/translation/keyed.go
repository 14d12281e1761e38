package translation

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Addresses converts between the two ways in which an override can name an object of an array: by its position,
// or by its key. Texts are looked up by position, and our tools write keys. It is not safe for concurrent use.
type Addresses struct {
	snapshot *content.Snapshot
	pointers jsondoc.KeyedPointers
}

// AddressesIn returns the converter for a revision. For nil, it changes no address.
func AddressesIn(snapshot *content.Snapshot) Addresses {
	return Addresses{snapshot, jsondoc.KeyedPointers{}}
}

// ByKey returns an address such as /shop-definitions/s/items/item=bow/name.
func (a Addresses) ByKey(address Address) Address {
	address.Pointer = a.pointers.ByKey(a.body(address), address.Pointer)
	return address
}

// ByPosition returns an address such as /shop-definitions/s/items/0/name.
func (a Addresses) ByPosition(address Address) Address {
	if strings.Contains(address.Pointer, "=") {
		address.Pointer = a.pointers.ByPosition(a.body(address), address.Pointer)
	}
	return address
}

func (a Addresses) body(address Address) *jsondoc.Value {
	if a.snapshot == nil {
		return nil
	}
	if definition := a.snapshot.Definition(address.Kind, address.Key); definition != nil {
		return definition.Body
	}
	return nil
}

// OverridesByPosition returns one file's overrides under the addresses by which they are looked up.
// If a file names one text in both ways, the key wins.
func (a Addresses) OverridesByPosition(written map[Address]Override) map[Address]Override {
	overrides := make(map[Address]Override, len(written))
	var keyed []Address
	for address := range written {
		if a.ByPosition(address) == address {
			overrides[address] = written[address]
		} else {
			keyed = append(keyed, address)
		}
	}
	slices.SortFunc(keyed, CompareAddresses)
	for _, address := range keyed {
		overrides[a.ByPosition(address)] = written[address]
	}
	return overrides
}
