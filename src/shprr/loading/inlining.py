"""A quicker way through Numba for our own kernels, which are plain loops and only ever inlined.

Numba would search each for array expressions, closures and literals, optimise it to the full and
make its machine code, and then do so again within each caller.
"""

from typing import Any

from numba.core import codegen, compiler, typed_passes, untyped_passes

_NEEDLESS = (
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteSemanticConstants,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.InlineOverloads,
    typed_passes.NopythonRewrites,
    typed_passes.NoPythonSupportedFeatureValidation,
)


class InlineOnly(compiler.Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        [pipeline] = super().define_pipelines()
        pipeline.passes = [each for each in pipeline.passes if each[0] not in _NEEDLESS]
        pipeline.finalize()
        return [pipeline]

    def compile_extra(self, function: Any) -> Any:
        context = self.state.targetctx
        self.state.library = _Unfinished(context.codegen(), function.__qualname__)
        self.state.flags.no_compile = True
        # Callers find a function's code by its entry point, for which any new built-in will do.
        result = super().compile_extra(function)._replace(entry_point=[].copy)
        context.insert_user_function(result.entry_point, result.fndesc, [result.library])
        return result


class _Unfinished(codegen.JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        """Unlike Numba, skip the functions that are only declared, which are most."""
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
