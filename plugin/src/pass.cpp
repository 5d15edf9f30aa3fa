// Puts loopdl into LLVM's pipelines, keeps the bodies that it changes, and passes on its remarks.

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMRemarkStreamer.h"
#include "llvm/IR/Module.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Plugins/PassPlugin.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace {

constexpr char Name[] = "loopdl";

// These three mirror src/llvm/lent.rs.
enum class Stage { BeforeInlining, AfterInlining, Named };
enum class Verdict { Done, Refused, Fault };
struct Compiler {
  struct Session *State;
  Module *M;
  const char *Parameter;
  Stage At;
  bool WantsRemarks;
  void (*BackUp)(Session *, Function *);
  void (*RollBack)(Session *);
  void (*Commit)(Session *);
  void (*Tell)(Session *, Verdict, Function *, DILocation *, const char *, size_t);
};

struct Session {
  Module &M;
  // Each function that may have changed, and a copy from before.
  MapVector<Function *, Function *> Backups;
  // Each block whose address is taken, and its copy.
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> Labels;
  bool HasChanged = false;
};

void backUp(Session *S, Function *F) {
  if (S->Backups.contains(F))
    return;
  ValueToValueMapTy Copies;
  S->Backups[F] = CloneFunction(F, Copies);
  for (BasicBlock &Block : *F)
    if (Block.hasAddressTaken())
      S->Labels.emplace_back(&Block, cast<BasicBlock>(Copies[&Block]));
}

void commit(Session *S) {
  for (auto [F, Backup] : S->Backups)
    Backup->eraseFromParent();
  S->HasChanged |= !S->Backups.empty();
  S->Backups.clear();
  S->Labels.clear();
}

void rollBack(Session *S) {
  for (auto [F, Backup] : S->Backups)
    for (BasicBlock &Block : *F) {
      // The context keeps an emptied block's debug records by its address, for whatever block gets that next.
      for (Instruction &Inst : Block)
        Inst.dropDbgRecords();
      Block.dropAllReferences();
    }
  for (auto [Label, Copy] : S->Labels) {
    Label->erase(Label->begin(), Label->end());
    Label->replaceAllUsesWith(Copy);
  }
  for (auto [F, Backup] : S->Backups) {
    F->erase(F->begin(), F->end());
    F->splice(F->end(), Backup);
    for (auto [Own, Copy] : zip(F->args(), Backup->args()))
      Copy.replaceAllUsesWith(&Own);
    F->setAttributes(Backup->getAttributes());
    F->setSubprogram(Backup->getSubprogram());
  }
  commit(S);
}

void tell(Session *S, Verdict Kind, Function *F, DILocation *At, const char *Start, size_t Length) {
  StringRef Text(Start, Length);
  LLVMContext &Context = S->M.getContext();
  if (Kind == Verdict::Fault)
    return Context.emitError(Twine(Name) + ": " + Text);
  if (!F || F->empty())
    return;
  DiagnosticLocation Place = At ? DiagnosticLocation(DebugLoc(At)) : DiagnosticLocation(F->getSubprogram());
  if (Kind == Verdict::Done)
    Context.diagnose(OptimizationRemark(Name, "Done", Place, &F->front()) << Text);
  else
    Context.diagnose(OptimizationRemarkMissed(Name, "Refused", Place, &F->front()) << Text);
}

} // namespace

extern "C" void loopdl_run(const void *Compiler);

namespace {

struct LoopdlPass : PassInfoMixin<LoopdlPass> {
  Stage At;
  std::string Parameter;

  LoopdlPass(Stage At, StringRef Parameter = "") : At(At), Parameter(Parameter) {}

  PreservedAnalyses run(Module &M, ModuleAnalysisManager &) {
    LLVMContext &Context = M.getContext();
    // The earlier stage has said what is faulty.
    if (Context.getDiagHandlerPtr()->HasErrors)
      return PreservedAnalyses::all();
    bool WantsRemarks = Context.getLLVMRemarkStreamer() || Context.getDiagHandlerPtr()->isAnyRemarkEnabled(Name);
    Session S{M, {}, {}};
    Compiler Call{&S, &M, Parameter.c_str(), At, WantsRemarks, backUp, rollBack, commit, tell};
    loopdl_run(&Call);
    return S.HasChanged ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

void registerPass(PassBuilder &Builder) {
  auto addAt = [](Stage At) {
    return [At](ModulePassManager &Passes, OptimizationLevel, ThinOrFullLTOPhase Phase) {
      // The compile that made the bitcode has had its turn.
      if (Phase != ThinOrFullLTOPhase::ThinLTOPostLink)
        Passes.addPass(LoopdlPass(At));
    };
  };
  Builder.registerPipelineEarlySimplificationEPCallback(addAt(Stage::BeforeInlining));
  Builder.registerOptimizerEarlyEPCallback(addAt(Stage::AfterInlining));
  Builder.registerPipelineParsingCallback(
      [](StringRef Pass, ModulePassManager &Passes, ArrayRef<PassBuilder::PipelineElement>) {
        if (!PassBuilder::checkParametrizedPassName(Pass, Name))
          return false;
        Passes.addPass(LoopdlPass(Stage::Named, Pass.drop_front(strlen(Name)).trim("<>")));
        return true;
      });
}

} // namespace

static_assert(sizeof(PassPluginLibraryInfo) == 5 * sizeof(void *), "lib.rs mirrors this type");

extern "C" PassPluginLibraryInfo loopdl_plugin_info() {
  return {LLVM_PLUGIN_API_VERSION, Name, "1", registerPass};
}
