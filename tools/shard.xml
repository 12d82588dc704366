<tool id="splicecombo_shard" name="SpliceCombo shard" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>a genome for parallel prediction</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="about" operation="operation_3359"/>
    <command detect_errors="aggressive"><![CDATA[
@ENVIRONMENT@
@LINK_GENOME@
@SPLICECOMBO@ shard
--genome genome
--shards $count
--output shards
#if $genome.source == 'cached'
    ## Datasets in a collection can learn their build only from their file's name.
    && for shard in shards/*.fa; do mv "\$shard" "\$shard".'$genome.build.fields.dbkey'; done
#end if
    ]]></command>
    <inputs>
        <expand macro="genome"/>
        <param name="count" argument="--shards" type="integer" min="1" max="1000" value="8" label="Number of shards" help="There are never more shards than sequences."/>
    </inputs>
    <outputs>
        <collection name="shards" type="list" label="@JOB@: shards">
            <discover_datasets pattern="(?P&lt;designation&gt;shard_\d+)\.fa$" directory="shards" format="fasta"/>
            <discover_datasets pattern="(?P&lt;designation&gt;shard_\d+)\.fa\.(?P&lt;dbkey&gt;.+)" directory="shards" format="fasta"/>
        </collection>
        <data name="index" format="tabular" from_work_dir="shards/index.tsv" label="@JOB@: index">
            <actions>
                <expand macro="genome_build"/>
            </actions>
        </data>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <expand macro="cached_genome"/>
            <param name="count" value="2"/>
            <output_collection name="shards" type="list" count="2">
                <element name="shard_2" ftype="fasta">
                    <metadata name="dbkey" value="araTha_test"/>
                    <assert_contents>
                        <has_text text="&gt;chr1_" n="3"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output name="index" ftype="tabular" file="index.tsv"/>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Splits a genome into shards of similar size. Run *SpliceCombo predict* on the collection, which
makes a job for each shard, then join the results with *SpliceCombo merge*. No sequence is cut,
so the merged file equals the one from a single run.

All shards must share one model, so predict refuses *Automatic* for them. Choose a built-in
model, or run *SpliceCombo train* on the whole genome first.

**Outputs**

A collection of **shards** in FASTA, without soft-masking, and an **index** for
*SpliceCombo merge*::

    shard       contig  length
    shard_1.fa  chr1    30427671
    shard_2.fa  chr2    19698289
    ]]></help>
    <expand macro="citations"/>
</tool>
