// Copies branches that hold one number for each entry. expressions.h must be declared first.
#include <TBranch.h>
#include <TLeaf.h>
#include <TTree.h>

#include <cstring>
#include <string>

namespace tmvacv {

// The leaf of such a branch of the tree itself, or null.
inline TLeaf *PlainLeaf(TTree &tree, const std::string &name)
{
   auto *branch = static_cast<TBranch *>(tree.GetListOfBranches()->FindObject(name.c_str()));
   if (!branch || branch->IsA() != TBranch::Class() || branch->GetEntries() != tree.GetEntries() ||
       branch->GetNleaves() != 1)
      return nullptr;
   auto *leaf = static_cast<TLeaf *>(branch->GetListOfLeaves()->At(0));
   return leaf->GetLenStatic() == 1 && !leaf->GetLeafCount() && !strchr(leaf->GetTitle(), '[') ? leaf : nullptr;
}

// False if the branch is damaged. `out` has room for the entries, of `size` bytes each.
inline bool CopyLeaf(TLeaf &leaf, Long64_t start, Long64_t stop, void *out, size_t size)
{
   Errors errors;
   TBranch *branch = leaf.GetBranch();
   for (Long64_t entry = start; entry < stop; ++entry) {
      if (branch->GetEntry(entry, 1) != Int_t(size))
         return false;
      memcpy(static_cast<char *>(out) + (entry - start) * size, leaf.GetValuePointer(), size);
   }
   return Errors::First().empty();
}

} // namespace tmvacv
