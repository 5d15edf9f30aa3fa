//! The names and columns that outside scripts rely on. Add to these lists, and never change them.

use crate::support::{Run, Scratch, loopdl};

const RELATIONS: &str = "phi(phi,block) incoming(phi,slot,value,block) loop(loop) \
    in_loop(block,loop) depth(block,depth) reaches(from,to) dominates(above,below) \
    addrec(phi,loop,start,step,expr) addrec_nowrap(phi,flag) evolution(value,loop,expr) \
    backedge_count(loop,count) backedge_bound(loop,bound) exit_value(value,loop,expr) \
    phi_kind(phi,loop,kind) monotonic(phi,loop,start) monotonic_step(phi,inst,amount) \
    monotonic_chain(phi,link) monotonic_edge(phi,from,to) monotonic_value(value,phi,expr) \
    monotonic_direction(phi,direction,order) compress_store(store,phi) expand_load(load,phi) \
    needs_lcssa(value,loop,user) foldable(op,phi) fold_blocked(op,phi,block,reason) \
    extract_block(scalar,phi,block) extract_scale(scalar,scale) interchangeable(outer,inner) \
    interchange_blocked(outer,inner,reason) interchange_profitable(outer,inner) \
    no_count_reason(loop,reason) memory_counter(address,loop)";

#[test]
fn tables_keep_their_names_and_columns() {
    let relations =
        RELATIONS.split(' ').map(|it| it.trim_end_matches(')').split_once('(').unwrap());
    let (names, columns): (Vec<_>, Vec<_>) = relations.unzip();
    let out = Scratch::new();
    let mut analyze = loopdl();
    analyze.args(["analyze", "facts/fold.ll", "--relations", &names.join(","), "--out"]);
    analyze.arg(out.path("")).succeed();
    for (name, columns) in names.iter().zip(columns) {
        let table = std::fs::read_to_string(out.path(&format!("{name}.csv"))).unwrap();
        assert_eq!(table.lines().next().unwrap(), format!("module,function,{columns}"), "{name}");
    }
}
