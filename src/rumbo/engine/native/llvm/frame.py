"""What the intrinsics need of the routine that calls them: access to memory, and a way out after a fault."""

from rumbo.engine.native.llvm.writer import INT, Scalar, Writer, literal

_FAILED = "failed"


class Frame(Writer):
    def __init__(self, declarations: dict[str, None], regions: dict[str, int]):
        super().__init__(declarations)
        self._regions = regions
        self._faults: list[str] = []
        self.can_fail = False
        """Whether this routine may store a fault."""
        self.last_call_can_fail = True
        """False just after the call of a routine that cannot."""

    def pointer(self, cell: str, address: Scalar, index: Scalar) -> Scalar:
        start = self.emit(f"{cell}*", f"inttoptr i64 {address.text} to {cell}*")
        if index.text == "0":
            return start
        return self.emit(start.type, f"getelementptr {cell}, {cell}* {start.text}, i64 {index.text}")

    def region_tag(self, region: str, index: Scalar) -> str:
        """Accesses to different regions may be reordered, so headers and the arena's top can stay in registers."""
        if region != "item":
            if index.constant is None:
                return ""
            region = f"{region} {index.text}"
        return f", !tbaa !{self._regions.setdefault(region, len(self._regions) + 1)}"

    def load(self, region: str, address: Scalar, index: Scalar) -> Scalar:
        return self.emit(
            INT, f"load i64, {self.pointer(INT, address, index)}{self.region_tag(region, index)}"
        )

    def store(self, region: str, address: Scalar, index: Scalar, word: Scalar) -> None:
        self.lines.append(
            f"store {word}, {self.pointer(INT, address, index)}{self.region_tag(region, index)}"
        )

    def fail_if(self, condition: Scalar, fault: Scalar) -> None:
        if condition.constant == 0:
            return
        self._faults.append(f"[{fault.text}, %{self.block}]")
        if condition.constant is None:
            self.leave_if(condition, _FAILED)
        else:
            self.end(f"br label %{_FAILED}")

    def finish(self, workspace: Scalar, result_type: str) -> None:
        """Write the block that all the failures share."""
        if self._faults:
            self.lines.append(f"{_FAILED}:")
            self.store("state", workspace, literal(0), self.emit(INT, f"phi i64 {', '.join(self._faults)}"))
            self.lines.append(f"ret {result_type} zeroinitializer")
