from rumbo.core.parts import Part


class PackedTable(Part):
    pass
